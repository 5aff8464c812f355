# SPDX-License-Identifier: GPL-2.0
# Makes the kernel's Intel PMU driver bind in QEMU, which emulates no PMU, by giving
# it the answers of a real CPU while it starts. on-intel.sh sets these:
#
#   $icelake  the CPU is an Ice Lake, with TopDown; otherwise it is a Haswell
#   $timing   make RDPMC cheap; otherwise it faults, and the module intelregs answers

define run_to
	thbreak *$arg0
	continue
end

# feature WORD BIT: in Linux 6.12, x86_capability is 48 bytes into struct cpuinfo_x86.
define feature
	set ((unsigned int *)((char *)&boot_cpu_data + 48))[$arg0] |= 1 << $arg1
end

# skip_next OPCODE REGISTER VALUE: goes to the next such instruction, and past it.
define skip_next
	while *(unsigned short *)$pc != $arg0 || $arg1 != $arg2
		stepi
	end
	set $pc += 2
end

# IA32_PERF_CAPABILITIES has the bit for PERF_METRICS.
define answer_capabilities
	skip_next 0x320f $ecx 0x345
	set $rax = 1 << 15
	set $rdx = 0
end

run_to intel_pmu_init
# X86_FEATURE_ARCH_PERFMON
feature 3 11
# CPUID leaf 10 gives the version, and the number and width of the counters.
if $icelake
	# X86_FEATURE_PDCM
	feature 4 15
	skip_next 0xa20f $eax 10
	set $rax = 0x08300805
	set $rbx = 0
	set $rcx = 0xf
	set $rdx = 0x604
	answer_capabilities
else
	skip_next 0xa20f $eax 10
	set $rax = 0x07300403
	set $rbx = 0
	set $rcx = 0
	set $rdx = 0x603
end

# The function's one RDPMC becomes an RDTSC.
if $timing
	find /b /1 &x86_perf_event_update, +256, 0x0f, 0x33
	set ((unsigned char *)$_)[1] = 0x31
end

# This tests that a counter keeps what is written to it. Return true.
run_to check_hw_exists
set $rax = 1
set $pc = *(unsigned long *)$rsp
set $rsp += 8

if $icelake
	run_to intel_pmu_cpu_starting
	answer_capabilities
end
detach
