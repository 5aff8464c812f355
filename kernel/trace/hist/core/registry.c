// SPDX-License-Identifier: GPL-2.0
/* The lists of all histograms and triggers. control/ changes them, and others only search. */
#include "hist.h"

LIST_HEAD(hist_all);
LIST_HEAD(hist_triggers);
