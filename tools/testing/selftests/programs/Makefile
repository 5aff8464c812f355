# SPDX-License-Identifier: GPL-2.0

# ../synthctl/lib.sh needs these.
all:
	$(MAKE) -C ../synthctl $(O)/workload $(O)/caller
