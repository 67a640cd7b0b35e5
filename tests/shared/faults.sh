#!/bin/bash
# The scripts that each show a fault that was found once. All must hold.
set -eu
exec python3 "${SHARED:?}/faults/run" "${SKEWGRADE:?}"
