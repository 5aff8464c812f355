// SPDX-License-Identifier: GPL-2.0
/* From an address to its mapping, and from there to a name in a binary or in a JIT's list. */
#include <inttypes.h>

#include "system/binary.h"
#include "system/jit_map.h"
#include "system/map_watch.h"
#include "system/mappings.h"
#include "system/user_symbols.h"
#include "util/words.h"

#define MAX_NOTES 16

static struct words notes;
static size_t notes_given;

int user_symbols_start(bool debuginfod)
{
	if (debuginfod)
		binaries_allow_debuginfod();
	return map_watch_start();
}

void user_symbols_stop(void)
{
	map_watch_stop();
}

static void note(const char *subject, const char *trouble)
{
	autofree char *text = notes.nr < MAX_NOTES ?
		must_format("%s %s, so some user frames are shown as addresses", subject, trouble) :
		must_copy("more files could not be read for the names of user frames");

	if (!words_have(&notes, text))
		words_add(&notes, textf("%s", text));
}

const char *user_symbols_next_note(void)
{
	return notes_given < notes.nr ? notes.at[notes_given++] : NULL;
}

static bool find_mapping(pid_t pid, uint64_t time, uint64_t address, struct mapping *mapping)
{
	map_watch_update();
	if (mappings_are_lost(time))
		note("processes", "started faster than they could be followed");
	return mappings_find(pid, time, address, mapping);
}

/* A forked process has the code that its parent compiled. */
static const char *jit_name(pid_t pid, uint64_t time, uint64_t address)
{
	return jit_map_name(pid, address) ?: jit_map_name(mappings_parent(pid, time), address);
}

struct user_symbol user_symbol_at(pid_t pid, uint64_t time, uint64_t address)
{
	struct user_symbol symbol = { .address = address };
	struct mapping mapping;
	uint64_t bias;

	symbol.is_code = find_mapping(pid, time, address, &mapping);
	if (!symbol.is_code)
		return symbol;
	if (mapping.file && binary_bias(&mapping, &bias)) {
		symbol.file = mapping.file->path;
		symbol.address = address - bias;
		symbol.binary = mapping.file->binary;
		symbol.function = binary_function(symbol.binary, symbol.address);
		return symbol;
	}
	symbol.function = jit_name(pid, time, address);
	if (!mapping.file || symbol.function)
		return symbol;
	symbol.file = mapping.file->path;
	symbol.address = address - mapping.start + mapping.offset;
	if (mapping.file->inode)
		note(symbol.file, mapping.file->binary->trouble ?: "has no code where it was run");
	return symbol;
}

struct user_symbol user_symbol_during(pid_t pid, uint64_t from, uint64_t until, uint64_t address)
{
	struct user_symbol symbol = user_symbol_at(pid, from, address);
	struct mapping first, last;

	if (!mappings_find(pid, from, address, &first) ||
	    !mappings_find(pid, until, address, &last) ||
	    (first.file == last.file &&
	     (!first.file || first.start - first.offset == last.start - last.offset)))
		return symbol;
	note(symbol.file ?: "generated code", "gave its place to other code during the run");
	return (struct user_symbol){ .address = address, .is_code = true };
}

/* Not dwfl_module_getsrc(): that needs .debug_aranges, which clang does not write. */
static Dwarf_Line *find_line(Dwfl_Module *module, Dwarf_Addr address)
{
	Dwarf_Addr bias;
	Dwarf *dwarf = dwfl_module_getdwarf(module, &bias);
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;

	while (dwarf && !dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL))
		if (dwarf_haspc(&die, address - bias) > 0)
			return dwarf_getsrc_die(&die, address - bias);
	return NULL;
}

/* DWARF is read only now, so the file must still be the same. */
const char *user_source_at(pid_t pid, uint64_t time, uint64_t address, int *line)
{
	struct mapping mapping;
	Dwarf_Line *found;
	uint64_t bias;

	if (!find_mapping(pid, time, address, &mapping) || !mapping.file ||
	    !binary_bias(&mapping, &bias) || mapped_file_has_changed(mapping.file))
		return NULL;
	found = find_line(mapping.file->binary->module, address - bias);
	return found && !dwarf_lineno(found, line) ? dwarf_linesrc(found, NULL, NULL) : NULL;
}

char *user_symbol_text(const struct user_symbol *symbol)
{
	if (symbol->function)
		return must_copy(symbol->function);
	if (symbol->file)
		return must_format("%s+0x%" PRIx64, basename(symbol->file), symbol->address);
	return must_format("0x%" PRIx64, symbol->address);
}

struct Dwfl *user_symbols_dwfl(pid_t pid, uint64_t time)
{
	Dwfl *dwfl = binaries_begin();
	struct mapping *mappings;
	uint64_t bias;
	size_t nr;

	map_watch_update();
	mappings = mappings_list(pid, time, &nr);
	for (size_t i = 0; i < nr; i++)
		if (mappings[i].file && binary_bias(&mappings[i], &bias))
			binaries_report(dwfl, mappings[i].file, bias);
	dwfl_report_end(dwfl, NULL, NULL);
	free(mappings);
	return dwfl;
}
