"""A real nginx that terminates TLS in front of the API server."""

from .. import binaries
from ..plan import GATEWAY_PORT, Plan
from ..process import Process


def process(plan: Plan, *, buffered: bool, passes_upgrades: bool) -> Process:
    """All that is not named here is nginx's default, as in a gateway that nobody has tuned for Kubernetes."""
    upgrades = f"""
        location ~ /(portforward|exec|attach)$ {{
            proxy_pass {plan.server};
            proxy_http_version 1.1;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection upgrade;
        }}"""
    temporary = " ".join(f"{kind}_temp_path nginx-{kind};"
                         for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    # It is one process, so that it dies with the lab. It is root only inside its own user namespace.
    (plan.folder / "nginx.conf").write_text(f"""
daemon off;
master_process off;
user root;
pid nginx.pid;
error_log stderr;
events {{}}
http {{
    access_log off;
    {temporary}
    server {{
        listen {plan.api_address}:{GATEWAY_PORT} ssl;
        ssl_certificate server.crt;
        ssl_certificate_key server.key;
        {"" if buffered else "proxy_buffering off;"}
        location / {{
            proxy_pass {plan.server};
        }}{upgrades if passes_upgrades else ""}
    }}
}}
""")
    command = [*binaries.nginx(), "-p", str(plan.folder), "-e", "stderr", "-c", "nginx.conf"]
    return Process("gateway", command, plan.folder, "gateway")
