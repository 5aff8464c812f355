// SPDX-License-Identifier: GPL-2.0
/* The control files that only the module has. */
#include "../standalone/home.h"
#include "inject.h"

const struct hist_file hist_home_files[] = {
	{}
};

const struct hist_file hist_home_event_files[] = {
	{ "inject", .write = hist_inject },
	{}
};
