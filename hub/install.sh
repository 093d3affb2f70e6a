#!/bin/bash
# Install the course and JupyterHub in /opt/dnn, or bring them up to date. Run it as root, on Debian.
set -euo pipefail
umask 022
clone=$(cd "$(dirname "$0")/.." && pwd)
course=${1:-/opt/dnn}

apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    python3-venv node-configurable-http-proxy

install -d -m 755 "$course" "$course/data" "$course/exchange"
install -d -m 700 "$course/hub"  # the hub's settings, secrets and database
/usr/bin/python3 -m venv "$course"  # Debian's own Python, which every account can read
"$course/bin/pip" install --quiet "$clone[hub]"

[ -e "$course/hub/jupyterhub_config.py" ] || cp "$clone/hub/jupyterhub_config.py" "$course/hub"
cp "$clone/dnn_app_utils/cli/jupyter/settings/overrides.json" "$course/share/jupyter/lab/settings"

# Students fetch and hand in through nbgrader's exchange. They need none of its pages for teachers.
[ -e "$course/etc/jupyter/nbgrader_config.py" ] || cat > "$course/etc/jupyter/nbgrader_config.py" <<END
c = get_config()
c.Exchange.root = "$course/exchange"
c.CourseDirectory.course_id = "dnn"
END
export PATH="$course/bin:$PATH"
for page in formgrader course_list; do
    jupyter server extension disable --sys-prefix "nbgrader.server_extensions.$page"
done
for page in formgrader course-list create-assignment; do
    jupyter labextension disable --level=sys_prefix "@jupyter/nbgrader:$page"
done
echo "The course is in $course."
