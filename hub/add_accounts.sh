#!/bin/bash
# Make an account for each name on standard input, and print "name,password". Run it as root.
set -euo pipefail
group=${1:-dnn}

groupadd --force "$group"
status=0
for name in $(tr -d '\r'); do
    if [[ ! $name =~ ^[a-z][a-z0-9_-]*$ ]]; then  # JupyterHub puts every name in lower case
        echo "Skipped $name: use a-z, 0-9, - and _, and begin with a letter." >&2
        status=1
    elif getent passwd "$name" >/dev/null; then
        echo "Kept $name as it is. To let it sign in: adduser $name $group" >&2
    elif useradd --create-home --key HOME_MODE=0700 --groups "$group" --shell /bin/bash "$name"; then
        password=$(head -c 12 /dev/urandom | base64 | tr +/ xy)
        echo "$name:$password" | chpasswd
        echo "$name,$password"
    else
        status=1
    fi
done
exit $status
