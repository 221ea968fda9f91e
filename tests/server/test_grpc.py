"""The service as any gRPC tool sees it."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from reverie_server.app import SERVICES
from tests.server.running import refused


def test_health_is_open_and_every_rpc_needs_a_token(service, plain):
    with grpc.insecure_channel(service.running.address) as channel:
        for each in SERVICES:
            reply = health_pb2_grpc.HealthStub(channel).Check(
                health_pb2.HealthCheckRequest(service=each.full_name)
            )
            assert reply.status == reply.SERVING
            for method in each.methods:
                with refused("UNAUTHENTICATED", "Bearer"):
                    list(channel.stream_stream(f"/{each.full_name}/{method.name}")(iter([b""])))


def test_the_documented_grpcurl_commands_work(home, process):
    if not shutil.which("grpcurl"):
        assert not os.environ.get("CI"), "grpcurl is missing"
        pytest.skip("grpcurl is not installed")
    process.start()
    page = (Path(__file__).parents[2] / "docs" / "api.md").read_text("utf-8")
    script = re.search(r"```sh\n(.*?grpcurl.*?)```", page, re.DOTALL)[1]
    environment = os.environ | {"REVERIE_HOME": str(home.path)}
    output = subprocess.run(
        ["bash", "-ec", script], env=environment, capture_output=True, text=True, check=True
    ).stdout
    assert all(each.full_name in output for each in SERVICES)
    recalled = json.loads(output[output.rindex('{\n  "hits"') :])
    assert recalled["hits"][0]["memory"]["text"] == "We chose Postgres for billing."
