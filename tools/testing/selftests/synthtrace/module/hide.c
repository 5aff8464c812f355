// SPDX-License-Identifier: GPL-2.0
/*
 * hide ID...: attaches a BPF program that returns 0 to the events with these ids, as BPF tools
 * do. That hides the events from every perf counter. Prints a line when it is done, and detaches
 * the program at the end of its input.
 */
#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <linux/bpf.h>
#include <linux/perf_event.h>

int main(int argc, char **argv)
{
	static const struct bpf_insn code[] = {
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = BPF_REG_0 },
		{ .code = BPF_JMP | BPF_EXIT },
	};
	static union bpf_attr load;
	long program;

	load.prog_type = BPF_PROG_TYPE_TRACEPOINT;
	load.insn_cnt = sizeof(code) / sizeof(*code);
	load.insns = (uintptr_t)code;
	load.license = (uintptr_t)"GPL";
	program = syscall(SYS_bpf, BPF_PROG_LOAD, &load, sizeof(load));
	if (program < 0)
		err(1, "loading the program");
	for (int i = 1; i < argc; i++) {
		struct perf_event_attr attr = {
			.type = PERF_TYPE_TRACEPOINT,
			.size = sizeof(attr),
			.config = strtoul(argv[i], NULL, 10),
		};
		int event = (int)syscall(SYS_perf_event_open, &attr, -1, 0, -1, 0);

		if (event < 0 || ioctl(event, PERF_EVENT_IOC_SET_BPF, program))
			err(1, "event %s", argv[i]);
	}
	puts("hidden");
	fflush(stdout);
	while (getchar() != EOF)
		;
	return 0;
}
