// SPDX-License-Identifier: GPL-2.0
/*
 * Files are read and not mapped, since a mapped file that is truncated kills its reader. The
 * table of functions is our own: libdw's lookup goes through all symbols each time, and gives the
 * name of a label before an address that belongs to no function.
 */
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/param.h>
#include <unistd.h>

#include "system/binary.h"
#include "system/symbol_name.h"
#include "util/util.h"

#define DEBUG_FOLDER	"/usr/lib/debug"
#define DAMAGED		"is damaged, or is not an ELF file"
#define CHANGED		"was overwritten after it had been loaded"

/* @shown is @name as the user sees it, once that has been needed. */
struct function {
	uint64_t start, size;
	const char *name;
	char *shown;
};

static bool may_download;

void binaries_allow_debuginfod(void)
{
	may_download = true;
}

static int lend_elf(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
		    char **path, Elf **elf)
{
	const struct mapped_file *file = *data;

	*elf = elf_begin(file->fd, ELF_C_READ, file->binary->elf);
	return -1;
}

/*
 * libelf keeps a copy of each section that is read. Sections must not overlap, and thousands that
 * did would take thousands of times the file's @size.
 */
static bool sections_fit(Elf *elf, uint64_t size)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while ((section = elf_nextscn(elf, section))) {
		if (!gelf_getshdr(section, &header) || header.sh_type == SHT_NOBITS)
			continue;
		if (header.sh_size > size)
			return false;
		size -= header.sh_size;
	}
	return true;
}

/* Returns a descriptor if the file at @path has this build id. Frees @path. */
static int try_debug_file(char *path, const void *id, ssize_t length)
{
	struct stat status;
	int fd = open_regular(AT_FDCWD, path, 0, &status);
	const void *found;
	bool matches;
	Elf *elf;

	free(path);
	if (fd < 0)
		return -1;
	elf = elf_begin(fd, ELF_C_READ, NULL);
	matches = sections_fit(elf, status.st_size) &&
		  dwelf_elf_gnu_build_id(elf, &found) == length && !memcmp(found, id, length);
	elf_end(elf);
	if (matches)
		return fd;
	close(fd);
	return -1;
}

/* Looks under @root by the build id, and then by the name in the section .gnu_debuglink. */
static int find_under(const char *root, const struct mapped_file *file, const char *link)
{
	static const char *const places[][2] = {
		{ "", "" }, { "", "/.debug" }, { DEBUG_FOLDER, "" },
	};
	int folder = MAX(strrchr(file->path, '/'), file->path) - file->path, fd;
	char digits[2 * 64 + 1];
	const void *id;
	ssize_t length = dwelf_elf_gnu_build_id(file->binary->elf, &id);

	if (length < 2 || 2 * (size_t)length >= sizeof(digits))
		return -1;
	for (ssize_t i = 0; i < length; i++)
		sprintf(digits + 2 * i, "%02x", ((const unsigned char *)id)[i]);
	fd = try_debug_file(must_format("%s" DEBUG_FOLDER "/.build-id/%.2s/%s.debug", root, digits,
					digits + 2), id, length);
	for (size_t i = 0; fd < 0 && link && i < countof(places); i++)
		fd = try_debug_file(must_format("%s%s%.*s%s/%s", root, places[i][0], folder,
						file->path, places[i][1], link), id, length);
	return fd;
}

/*
 * libdw's own search asks the servers in DEBUGINFOD_URLS, so it runs only on request. A link
 * without a checksum is to the DWARF that several files share, which libdw finds by itself.
 */
static int find_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			   const char *path, const char *link, GElf_Word checksum, char **found)
{
	const struct mapped_file *file = *data;
	int fd = -1;

	if (!link || checksum) {
		autofree char *root = must_format("/proc/%d/root", file->pid);

		fd = find_under("", file, link);
		fd = fd < 0 ? find_under(root, file, link) : fd;
	}
	if (fd >= 0 || !may_download)
		return fd;
	return dwfl_standard_find_debuginfo(module, data, name, base, path, link, checksum, found);
}

Dwfl *binaries_begin(void)
{
	static const Dwfl_Callbacks callbacks = { lend_elf, find_debug_file };

	return must(dwfl_begin(&callbacks));
}

Dwfl_Module *binaries_report(Dwfl *dwfl, struct mapped_file *file, uint64_t bias)
{
	Dwfl_Module *module = must(dwfl_report_module(dwfl, file->path, file->binary->start + bias,
						      file->binary->end + bias));
	void **data;

	dwfl_module_info(module, &data, NULL, NULL, NULL, NULL, NULL, NULL);
	*data = file;
	return module;
}

/* All processes of our word size have the same vDSO. Its section headers come last. */
static Elf *own_vdso(void)
{
	const ElfW(Ehdr) * header = (const void *)getauxval(AT_SYSINFO_EHDR);
	size_t size = header ? header->e_shoff + (size_t)header->e_shnum * header->e_shentsize : 0;

	return size ? elf_memory(memcpy(must(malloc(size)), header, size), size) : NULL;
}

/* libdw takes a module to start at its first segment, rounded down to that one's alignment. */
static bool measure(struct binary *binary)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(binary->elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD)
			continue;
		if (!binary->end)
			binary->start = segment.p_vaddr & -segment.p_align;
		binary->end = MAX(binary->end, segment.p_vaddr + segment.p_memsz);
	}
	return binary->end > binary->start;
}

/* Of several names for one function the last is used, so the plainest sorts last. */
static int compare_functions(const void *left, const void *right)
{
	const struct function *a = left, *b = right;

	return (a->start > b->start) - (a->start < b->start) ?:
	       symbol_name_compare(b->name, a->name) ?: strcmp(b->name, a->name);
}

bool binary_segment(Elf *elf, uint32_t type, GElf_Phdr *segment)
{
	for (int i = 0; gelf_getphdr(elf, i, segment); i++)
		if (segment->p_type == type)
			return true;
	return false;
}

/* Without sections, libdw finds the symbols as the loader does. The least size is safe. */
static size_t dynamic_strings_size(Elf *elf)
{
	GElf_Phdr segment;
	size_t size = 0;
	Elf_Data *data;
	GElf_Dyn entry;

	if (!binary_segment(elf, PT_DYNAMIC, &segment))
		return 0;
	data = elf_getdata_rawchunk(elf, segment.p_offset, segment.p_filesz, ELF_T_DYN);
	for (int i = 0; gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++)
		if (entry.d_tag == DT_STRSZ)
			size = size ? MIN(size, entry.d_un.d_val) : entry.d_un.d_val;
	return size;
}

/* How much of @strings, a table that libdw has read from @elf, has strings that end within it. */
static size_t terminated_size(Elf *elf, const char *strings)
{
	Elf_Scn *section = NULL;
	const char *last;
	GElf_Shdr header;
	Elf_Data *data;

	while ((section = elf_nextscn(elf, section))) {
		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_STRTAB)
			continue;
		data = elf_getdata(section, NULL);
		if (data && data->d_buf == strings)
			break;
	}
	last = memrchr(strings, '\0', section ? data->d_size : dynamic_strings_size(elf));
	return last ? last + 1 - strings : 0;
}

/* libdw checks that a name begins within its table of strings, but not that it ends there. */
static void read_functions(struct binary *binary)
{
	int count = dwfl_module_getsymtab(binary->module);
	const char *strings = NULL;
	size_t usable = 0;

	for (int i = 0; i < count; i++) {
		struct function function = {};
		GElf_Word section;
		GElf_Sym symbol;
		Elf *elf;

		function.name = dwfl_module_getsym_info(binary->module, i, &symbol, &function.start,
							&section, &elf, NULL);
		if (!function.name || !*function.name || !symbol.st_size || section == SHN_UNDEF ||
		    (GELF_ST_TYPE(symbol.st_info) != STT_FUNC &&
		     GELF_ST_TYPE(symbol.st_info) != STT_GNU_IFUNC))
			continue;
		if (strings != function.name - symbol.st_name) {
			strings = function.name - symbol.st_name;
			usable = terminated_size(elf, strings);
		}
		if (symbol.st_name >= usable)
			continue;
		function.size = symbol.st_size;
		binary->functions = must_grow(binary->functions, binary->nr_functions,
					      sizeof(function));
		binary->functions[binary->nr_functions++] = function;
	}
	if (binary->nr_functions)
		qsort(binary->functions, binary->nr_functions, sizeof(*binary->functions),
		      compare_functions);
}

/* A file that says that it has sections, and has none, has lost its end. */
static bool is_truncated(Elf *elf)
{
	GElf_Ehdr header;

	return !gelf_getehdr(elf, &header) || (header.e_shoff && !elf_nextscn(elf, NULL));
}

static const char *load(struct binary *binary, struct mapped_file *file)
{
	Dwarf_Addr bias;
	Dwfl *dwfl;

	if (file->inode && file->fd < 0)
		return "was removed or replaced before it could be read";
	elf_version(EV_CURRENT);
	binary->elf = file->inode ? elf_begin(file->fd, ELF_C_READ, NULL) : own_vdso();
	if (elf_kind(binary->elf) != ELF_K_ELF || is_truncated(binary->elf) || !measure(binary) ||
	    (file->inode && !sections_fit(binary->elf, file->status.st_size)))
		return DAMAGED;
	dwfl = binaries_begin();
	binary->module = binaries_report(dwfl, file, 0);
	dwfl_report_end(dwfl, NULL, NULL);
	if (!dwfl_module_getelf(binary->module, &bias))
		return DAMAGED;
	read_functions(binary);
	/* What is read now is safe from later changes to the file. */
	dwfl_module_eh_cfi(binary->module, &bias);
	return NULL;
}

struct binary *binary_of(struct mapped_file *file)
{
	if (file->binary)
		return file->binary;
	file->binary = must_zalloc(1, sizeof(*file->binary));
	file->binary->trouble = load(file->binary, file);
	if (file->fd >= 0 && mapped_file_has_changed(file))
		file->binary->trouble = CHANGED;
	return file->binary;
}

bool binary_bias(const struct mapping *mapping, uint64_t *bias)
{
	const struct binary *binary = binary_of(mapping->file);
	uint64_t size = mapping->end - mapping->start;
	GElf_Phdr segment;

	/* A 32-bit process has another vDSO than ours. */
	if (binary->trouble || (!mapping->file->inode && sizeof(long) > 4 && !(mapping->end >> 32)))
		return false;
	for (int i = 0; gelf_getphdr(binary->elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_X) ||
		    segment.p_offset >= mapping->offset + size ||
		    segment.p_offset + segment.p_filesz <= mapping->offset)
			continue;
		*bias = mapping->start - mapping->offset + segment.p_offset - segment.p_vaddr;
		return true;
	}
	return false;
}

/* Returns how many functions begin at @address or before it. */
static size_t count_up_to(const struct binary *binary, uint64_t address)
{
	size_t low = 0, high = binary->nr_functions;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (binary->functions[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static struct function *function_at(const struct binary *binary, uint64_t address)
{
	size_t count = count_up_to(binary, address);
	struct function *function = count ? &binary->functions[count - 1] : NULL;

	return function && address - function->start < function->size ? function : NULL;
}

bool binary_function_range(const struct binary *binary, uint64_t address, uint64_t *start,
			   uint64_t *size)
{
	const struct function *function = function_at(binary, address);

	*start = function ? function->start : 0;
	*size = function ? function->size : 0;
	return function;
}

const char *binary_function(struct binary *binary, uint64_t address)
{
	struct function *function = function_at(binary, address);

	if (!function)
		return NULL;
	function->shown = function->shown ?: symbol_name_shown(function->name, DMGL_PARAMS);
	return function->shown;
}

const char *binary_next_function(struct binary *binary, uint64_t address)
{
	size_t next = count_up_to(binary, address);

	if (next == binary->nr_functions)
		return NULL;
	return binary_function(binary, binary->functions[next].start);
}
