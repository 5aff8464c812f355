#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Every page is valid, is in the table of contents, and links only to what exists.
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"

check 'Sphinx builds the manual without a warning' make -C "$TOP" docs
finish
