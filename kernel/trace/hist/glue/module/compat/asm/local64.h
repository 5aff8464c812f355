/* SPDX-License-Identifier: GPL-2.0 */
/* local64_try_cmpxchg() came with 6.4. */
#ifndef _HIST_COMPAT_LOCAL64_H
#define _HIST_COMPAT_LOCAL64_H

#include <linux/version.h>
#include_next <asm/local64.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 4, 0)
static __always_inline bool hist_local64_try_cmpxchg(local64_t *word, s64 *expected, s64 value)
{
	s64 wanted = *expected;

	*expected = local64_cmpxchg(word, wanted, value);
	return *expected == wanted;
}

#define local64_try_cmpxchg hist_local64_try_cmpxchg
#endif

#endif /* _HIST_COMPAT_LOCAL64_H */
