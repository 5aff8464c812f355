// SPDX-License-Identifier: GPL-2.0
/* synthctl never closes a binary. To do that here, binary.c is included for its types. */
#include <search.h>
#include <sys/mman.h>

#include "program.h"
#include "system/binary.c" /* NOLINT(bugprone-suspicious-include) */

static int fd;
static GElf_Shdr replaced;
static struct elf_file opened;

/* What elf_open() has made, even if it then refused the file */
static struct mapped_file *its_mapped;
static Dwfl *its_dwfl;

Dwfl *__real_dwfl_begin(const Dwfl_Callbacks *callbacks);

struct binary *__wrap_binary_of(struct mapped_file *file)
{
	its_mapped = its_mapped ?: file;
	return binary_of(file);
}

Dwfl *__wrap_dwfl_begin(const Dwfl_Callbacks *callbacks)
{
	Dwfl *dwfl = __real_dwfl_begin(callbacks);

	its_dwfl = its_dwfl ?: dwfl;
	return dwfl;
}

static void write_bytes(const void *bytes, size_t size, uint64_t offset)
{
	if (pwrite(fd, bytes, size, (off_t)offset) != (ssize_t)size)
		err(1, "cannot write the program");
}

static void copy_sample(const char *path, const char *section)
{
	const char *bytes;
	size_t size;
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_begin(open(path, O_RDONLY), ELF_C_READ_MMAP, NULL);
	bytes = elf_rawfile(elf, &size);
	if (!bytes || !elf_section(elf, section, &replaced))
		abort();
	write_bytes(bytes, size, 0);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	const char *sample = getenv("SAMPLE"), *section = getenv("SECTION");

	fd = memfd_create("program", 0);
	if (sample && section && *section)
		copy_sample(sample, section);
	return 0;
}

static void write_program(const uint8_t *data, size_t size)
{
	size_t room = replaced.sh_size ?: size;
	char *bytes = must_zalloc(room, 1);

	if (!replaced.sh_size && ftruncate(fd, 0))
		err(1, "cannot empty the program");
	memcpy(bytes, data, MIN(size, room));
	write_bytes(bytes, room, replaced.sh_offset);
	free(bytes);
}

void print_functions(struct binary *binary)
{
	for (size_t i = 0; i < binary->nr_functions; i++)
		printf("symbol %s\n", binary_function(binary, binary->functions[i].start));
}

static void open_program(const char *unused)
{
	opened = elf_open(textf("/proc/self/fd/%d", fd));
}

static void close_program(void)
{
	struct binary *binary = its_mapped->binary;

	for (size_t i = 0; i < binary->nr_functions; i++)
		free(binary->functions[i].shown);
	free(binary->functions);
	tdestroy(binary->rules, free);
	dwfl_end(its_dwfl);
	elf_end(binary->elf);
	free(binary);
	close(its_mapped->fd);
	its_mapped = NULL;
	its_dwfl = NULL;
	opened = (struct elf_file){};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	write_program(data, size);
	attempt(open_program, NULL);
	if (opened.elf)
		examine(&opened, its_mapped);
	close_program();
	forget_attempts();
	return 0;
}
