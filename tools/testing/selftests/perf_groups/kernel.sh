#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The kernel's own perf_events selftests, which the Makefile builds from its source.
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"

for program in "$O"/kernel/*; do
	check "${program##*/}" "$program"
done
finish
