#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# all.sh [-p]: runs the tests of the trigger language on the module, and then the module's own.
run="./on-module $*"

# The manual's examples come first, since they need the options that tracefs has after a boot.
exec "$TOP/tools/testing/batch" \
	"$run ../manual/examples.sh triggers.rst calls.rst synthetic.rst compatibility.rst" \
	"$run ./conformance.sh" \
	"$run ./faults.sh" \
	"$run ./run-tests signed arithmetic clocks records refusals chains removal accepted statistics \
		json poll access language pairing limits calls module_events module_life" \
	"KEEP=1 $run ./run-tests module_lockdown"
