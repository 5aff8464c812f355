// SPDX-License-Identifier: GPL-2.0
/* Its BTF stands in for the kernel's. */
struct name {
	int length;
	const char *text;
};

struct entry {
	struct entry *parent;
	union {
		struct {
			unsigned int flags : 3;
			const struct name name;
		};
		long words[3];
	};
} entry;
