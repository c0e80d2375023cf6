"""Installing and deploying. The tests marked `install` download packages, and run only with `-m install`."""

import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from hands import box, card, download, enter, expect_link, go, unfold
from harness import free_port, serve, wait_for
from playwright.sync_api import expect
from samples import ROOT

from gd_ui.lessons import LESSONS


def python(version):
    return shutil.which(f"python{version}") or pytest.skip(f"needs Python {version}")


def environment(interpreter, folder, *requirements):
    subprocess.check_call([interpreter, "-m", "venv", folder])
    subprocess.check_call([folder / "bin/python", "-m", "pip", "install", "--quiet", "--no-compile", *requirements])
    return folder / "bin"


@pytest.mark.install
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_command_serves_everything_from_any_folder(visit, tmp_path, source):
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.check_call([sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT])
        (requirement,) = tmp_path.glob("*.whl")
    programs = environment(sys.executable, tmp_path / "venv", requirement)
    code = "import gd_core as gd; print(gd.descend(gd.parse('x^2'), [10], 0.2, 60).outcome)"
    assert subprocess.check_output([programs / "python", "-c", code], cwd=tmp_path, text=True).strip() == "converged"
    with serve(command=[programs / "descent-lab"], folder=tmp_path) as server:
        page = visit("descent?lang=zh", site=server.url)
        expect(card(page)).to_contain_text("收敛")
        expect(page.locator(".stApp")).to_have_css("color", "rgb(31, 35, 48)")  # our theme's
        assert len(server.workers()) == 2
        page.get_by_role("link", name="练习").click()
        expect(page.get_by_role("button", name="检查")).to_be_visible()
        page.goto(f"{server.url}/course?chapter=1&screen=1")  # the chapters and their reader were installed too
        expect(page.locator(".dl-player")).to_be_visible()
        page.close()


@pytest.mark.install
def test_as_on_community_cloud_from_requirements_alone_under_a_prefix_in_an_iframe(browser, tmp_path):
    programs = environment(python("3.14"), tmp_path / "venv", "-r", ROOT / "requirements.txt")
    host = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    Thread(target=host.serve_forever, daemon=True).start()
    with serve(command=[programs / "streamlit", "run", "app.py"], prefix="~/app") as server:
        sandbox = "allow-scripts allow-same-origin allow-downloads allow-forms"
        frame = f'<iframe src="{server.url}/descent?start=7&rate=1.1" sandbox="{sandbox}" width=1240 height=700>'
        (tmp_path / "index.html").write_text(frame)
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{host.server_port}/")
        app = page.frame_locator("iframe")
        expect(card(app)).to_contain_text("Diverged")
        enter(box(app), "0.3")
        expect(card(app)).to_contain_text("Converged")
        for path in ("local_minima", "surfaces", "logistic_valley"):
            go(app, LESSONS[path].title)
            expect(app.get_by_role("heading", name=LESSONS[path].question)).to_be_visible()
            expect(app.locator(".xtick").first).to_be_attached()
        app.get_by_text("Your own data").click()
        app.locator("input[type=file]").set_input_files(ROOT / "tests/cases/datasets/excel_china.csv")
        expect(app.get_by_text("excel_china.csv").first).to_be_visible()
        expect(card(app)).to_contain_text("minimum at")
        expect(app.get_by_test_id("stException")).to_have_count(0)
        page.close()
    host.shutdown()


@pytest.mark.install
def test_the_oldest_versions_allowed_pass_the_tests(visit, tmp_path):
    bounds = re.findall(r"^([\w-]+)\S*?[>~]=([\d.]+)", (ROOT / "requirements.txt").read_text(), flags=re.MULTILINE)
    oldest = [f"{name}=={version}" for name, version in bounds]
    programs = environment(python("3.13"), tmp_path / "venv", "-r", ROOT / "requirements-dev.txt", *oldest)
    subprocess.check_call([programs / "python", "-m", "pytest", "-q", "--ignore=tests/browser", "tests"], cwd=ROOT)
    with serve(command=[programs / "streamlit", "run", "app.py"]) as server:
        page = visit("descent?rate=0.3", site=server.url)
        expect(card(page)).to_contain_text("Converged")
        page.close()


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")
def test_two_replicas_behind_nginx_and_one_stops(visit, tmp_path):
    with ExitStack() as stack:
        replicas = [stack.enter_context(serve(env={"STREAMLIT_SERVER_COOKIE_SECRET": "shared"})) for _ in range(2)]
        port, site = free_port(), (ROOT / "deploy/nginx.conf").read_text()
        site = site.replace(":8501", f":{replicas[0].port}").replace(":8502", f":{replicas[1].port}")
        site = site.replace("listen 80;", f"listen 127.0.0.1:{port};")
        site = site.replace("proxy_http_version", "add_header X-Replica $upstream_addr; proxy_http_version")
        scratch = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        main = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {scratch}\n{site} }}"
        (tmp_path / "nginx.conf").write_text(main)
        nginx = stack.enter_context(subprocess.Popen(["nginx", "-p", tmp_path, "-e", "log", "-c", "nginx.conf"]))
        stack.callback(nginx.kill)
        url = f"http://127.0.0.1:{port}"
        wait_for(url, nginx)

        page = visit("descent?start=7&rate=0.3", site=url, tolerated=("WebSocket", "Client Error", "Cannot send"))
        script = page.request.get(page.evaluate("document.querySelector('script[src*=static]').src"))
        assert (script.headers["content-encoding"], "immutable" in script.headers["cache-control"]) == ("gzip", True)
        used = script.headers["x-replica"]
        next(replica for replica in replicas if used.endswith(f":{replica.port}")).stop()
        enter(box(page), "0.123")
        expect_link(page, start="7", rate="0.123")
        unfold(page, "Take it with you")
        assert "0.123" in download(page, "Steps (CSV)").path().read_text("utf-8")
        page.close()
