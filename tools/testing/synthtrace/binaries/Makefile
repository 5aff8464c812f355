# SPDX-License-Identifier: GPL-2.0
# synthctl's readers of other people's files, on the host under ASan and UBSan.

source := $(TOP)/tools/tracing/synthctl

CC := clang
CPPFLAGS := -std=gnu11 -D_GNU_SOURCE -iquote $(source)
CFLAGS := -g -Wall -Werror -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
LDLIBS := $(shell pkg-config --libs libelf libdw libbpf) -liberty -lZydis

objects_of = $(1:%=$(O)/synthctl/%.o)
fuzzers := $(addprefix $(O)/fuzz_,probes frames jit_map btf)
samples := $(addprefix $(O)/,x86_64.so i386.so aarch64.so types.o)

all: $(fuzzers) $(samples)

$(fuzzers): %: %.o $(O)/lifetime.o $(call objects_of,util/util util/words util/text)
	$(CC) $(CFLAGS) -fsanitize=fuzzer -Wl,--wrap=errx $(wrapped:%=-Wl,--wrap=%) -o $@ $^ $(LDLIBS)

$(O)/fuzz_probes $(O)/fuzz_frames: $(O)/program.o \
	$(call objects_of,$(addprefix system/,elf mapped_file symbol_name))
$(O)/fuzz_probes $(O)/fuzz_frames: wrapped := binary_of dwfl_begin
$(O)/fuzz_probes: $(call objects_of,system/usdt system/exits)
$(O)/fuzz_frames: $(call objects_of,$(addprefix system/,frame_rule unwind user_frames \
	user_symbols mappings jit_map))
$(O)/fuzz_jit_map: $(call objects_of,system/mapped_file)
$(O)/fuzz_btf: $(call objects_of,system/btf)
$(O)/fuzz_btf: wrapped := btf__parse_raw

$(O)/%.o: %.c Makefile
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# lifetime.c has its own until_exit(), which words.c must call too.
$(O)/synthctl/%.o: $(source)/%.c Makefile
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<
	$(if $(filter util/words,$*),llvm-objcopy --weaken-symbol=until_exit $@)

# A sample is never run, and the smaller it is, the more of the fuzzer's changes matter.
$(O)/%.so: sample.cc sample.map Makefile
	clang++ --target=$*-linux-gnu -O2 -g -fPIC -shared -nostdlib \
		-fuse-ld=lld -Wl,--build-id,--version-script=sample.map $(sample_flags) -o $@ $<
$(O)/x86_64.so: sample_flags := -fcf-protection -Wl,-z,force-ibt

$(O)/types.o: types.c Makefile
	$(CC) --target=bpf -O2 -g -c -o $@ $<

-include $(wildcard $(O)/*.d $(O)/synthctl/*/*.d)

.DELETE_ON_ERROR:
