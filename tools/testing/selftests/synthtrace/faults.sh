#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Runs the inputs on which stock gives a wrong answer, each as one KTAP test.
set -u
here=$(realpath "$(dirname "$0")")
# shellcheck source=tools/testing/selftests/synthtrace/lib.sh
. "$here/lib.sh"

for script in "$here"/faults/*.sh; do
	name=${script##*/}
	check_engine "${name%.sh}" bash "$script"
done
finish
