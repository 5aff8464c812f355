// SPDX-License-Identifier: GPL-2.0
#include <linux/cache.h>
#include <linux/once.h>
#include <linux/random.h>

#include "opaque.h"

u64 hist_opaque_secret[2] __read_mostly;

static void choose_secret(void)
{
	hist_opaque_secret[0] = get_random_u64();
	hist_opaque_secret[1] = get_random_u64() | 1;
}

/**
 * hist_opaque_prepare - make hist_opaque() usable
 *
 * Context: may sleep.
 */
void hist_opaque_prepare(void)
{
	DO_ONCE_SLEEPABLE(choose_secret);
}
