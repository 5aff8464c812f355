// SPDX-License-Identifier: GPL-2.0
/*
 * Functions whose calls are known. A write to a file in /sys/module/callee/parameters/ makes them:
 *
 *   name     calls callee_meet() with this text, which it finds at each alignment, at the very
 *            end of a mapping, and through two pointers
 *   descend  calls callee_descend(), which calls itself that many times, and naps at each level
 */
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#define NAP_MS 20

/* The tests know these offsets. */
struct guest {
	const char *name;
	s16 floor;
	u8 flags;
	struct guest *friend;
};

/* The addresses of both are taken, lest the compiler change their arguments. */
static int callee_meet(const char *name, struct guest *guest, long third, long fourth, long fifth,
		       long sixth)
{
	barrier_data(name);
	barrier_data(guest);
	return -(third + fourth + fifth + sixth);
}

static noinline int callee_descend(int levels)
{
	int (*self)(int) = callee_descend;
	int below = -1;

	OPTIMIZER_HIDE_VAR(self);
	if (levels)
		below = self(levels - 1);
	msleep(NAP_MS);
	return below + 1;
}

static void meet_at(char *place, const char *name, struct guest *guests)
{
	typeof(callee_meet) *meet = callee_meet;

	OPTIMIZER_HIDE_VAR(meet);
	guests[0] = (struct guest){ .friend = guests + 1 };
	guests[1] = (struct guest){ memcpy(place, name, strlen(name) + 1), -3, 0xb4 };
	meet(place, guests, 3, 4, 5, 6);
}

static int set_name(const char *name, const struct kernel_param *unused)
{
	struct guest *guests = kcalloc(2, sizeof(*guests), GFP_KERNEL);
	char *linear = kzalloc(PAGE_SIZE + sizeof(u64), GFP_KERNEL), *mapped = vzalloc(PAGE_SIZE);
	int err = guests && linear && mapped ? 0 : -ENOMEM;

	for (int skew = 0; !err && skew < sizeof(u64); skew++)
		meet_at(linear + skew, name, guests);
	if (!err)
		meet_at(mapped + PAGE_SIZE - strlen(name) - 1, name, guests);
	vfree(mapped);
	kfree(linear);
	kfree(guests);
	return err;
}

static int set_descend(const char *text, const struct kernel_param *unused)
{
	int levels, err = kstrtoint(text, 10, &levels);

	return err ?: callee_descend(levels) == levels ? 0 : -EIO;
}

module_param_call(name, set_name, NULL, NULL, 0200);
module_param_call(descend, set_descend, NULL, NULL, 0200);

MODULE_DESCRIPTION("Functions for the tests of hist_calls");
MODULE_LICENSE("GPL");
