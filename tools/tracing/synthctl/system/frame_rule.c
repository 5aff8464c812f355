// SPDX-License-Identifier: GPL-2.0
/* libdw runs a function's whole unwinding program for each question, so the answers are kept. */
#include <dwarf.h>
#include <search.h>
#include <sys/param.h>

#include "system/binary.h"
#include "system/frame_rule.h"
#include "util/util.h"

/* The numbers that DWARF gives two registers */
enum { X86_BP = 6, X86_SP = 7 };

#define SLOT_BYTES	8
#define MAX_FRAME_BYTES	(1 << 30)

struct known_rule {
	uint64_t address;
	struct frame_rule rule;
};

enum place { UNDEFINED, UNCHANGED, SAVED, UNKNOWN };

/* Where the caller's value of a register is. If it is SAVED, @offset is from the frame's top. */
static enum place place_of(Dwarf_Frame *frame, int number, int64_t *offset)
{
	Dwarf_Op room[3], *ops;
	size_t nr;

	if (dwarf_frame_register(frame, number, room, &ops, &nr))
		return UNKNOWN;
	if (!nr)
		return ops ? UNDEFINED : UNCHANGED;
	if (nr != 2 || ops[0].atom != DW_OP_call_frame_cfa || ops[1].atom != DW_OP_plus_uconst)
		return UNKNOWN;
	*offset = ops[1].number;
	return SAVED;
}

/* The stubs through which a program calls a library have a formula with the address in it. */
static bool is_stub(const Dwarf_Op *top, size_t nr)
{
	return nr > 1 && top[0].atom == DW_OP_breg7 && top[1].atom == DW_OP_breg16;
}

static struct frame_rule x86_rule(Dwarf_Frame *frame)
{
	int64_t bytes, offset = 0;
	Dwarf_Op *top;
	size_t nr;

	if (dwarf_frame_cfa(frame, &top, &nr))
		return (struct frame_rule){ FRAME_UNKNOWN };
	if (is_stub(top, nr))
		return (struct frame_rule){ FRAME_FIXED, 1, -1 };
	if (nr != 1 || top->atom != DW_OP_bregx)
		return (struct frame_rule){ FRAME_UNKNOWN };
	if (top->number == X86_BP)
		return (struct frame_rule){ FRAME_POINTED };
	/* A frame that hangs on another register cannot be followed, as if it were vast. */
	bytes = top->number == X86_SP && top->number2 - 1 < MAX_FRAME_BYTES ? top->number2 :
									     MAX_FRAME_BYTES;
	if (place_of(frame, X86_BP, &offset) != SAVED || offset >= 0 || offset < -bytes)
		offset = -bytes - SLOT_BYTES;
	return (struct frame_rule){
		FRAME_FIXED, howmany(bytes, SLOT_BYTES), (bytes + offset) / SLOT_BYTES,
	};
}

/* The tables have an index of their functions, sorted and relative to its own address. */
struct table_index {
	uint8_t version, tables_form, count_form, entry_form;
	int32_t tables;
	uint32_t count;
	struct {
		int32_t function, description;
	} entries[];
};

/* libdw does not tell which function it has found. This knows the form that all linkers write. */
static uint64_t function_before(struct binary *binary, uint64_t address)
{
	const struct table_index *index;
	size_t low = 0, high;
	GElf_Phdr segment;
	Elf_Data *data;

	if (!binary_segment(binary->elf, PT_GNU_EH_FRAME, &segment))
		return 0;
	data = binary->table_index ?:
	       elf_getdata_rawchunk(binary->elf, segment.p_offset, segment.p_filesz, ELF_T_WORD);
	binary->table_index = data;
	index = data && data->d_size >= sizeof(*index) ? data->d_buf : NULL;
	if (!index || index->tables_form != (DW_EH_PE_pcrel | DW_EH_PE_sdata4) ||
	    index->count_form != DW_EH_PE_udata4 ||
	    index->entry_form != (DW_EH_PE_datarel | DW_EH_PE_sdata4) ||
	    index->count > (data->d_size - sizeof(*index)) / sizeof(*index->entries))
		return 0;
	for (high = index->count; low < high;) {
		size_t middle = (low + high) / 2;

		if (segment.p_vaddr + index->entries[middle].function <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? segment.p_vaddr + index->entries[low - 1].function : 0;
}

static struct frame_rule read_rule(struct binary *binary, uint64_t address)
{
	struct frame_rule rule = { FRAME_UNKNOWN };
	Dwarf_CFI *tables;
	Dwarf_Frame *frame;
	GElf_Ehdr header;
	enum place place;
	Dwarf_Addr bias;
	int64_t offset;

	tables = dwfl_module_eh_cfi(binary->module, &bias);
	if (!tables || !gelf_getehdr(binary->elf, &header) ||
	    header.e_ident[EI_CLASS] != ELFCLASS64 ||
	    dwarf_cfi_addrframe(tables, address - bias, &frame))
		return rule;
	place = place_of(frame, dwarf_frame_info(frame, NULL, NULL, NULL), &offset);
	if (place == UNDEFINED)
		rule.kind = FRAME_OUTERMOST;
	else if (header.e_machine == EM_X86_64)
		rule = x86_rule(frame);
	else if (header.e_machine == EM_AARCH64 && place == UNCHANGED)
		rule.kind = FRAME_LINKED;
	free(frame);
	rule.function = function_before(binary, address);
	return rule;
}

static int compare_addresses(const void *left, const void *right)
{
	const uint64_t *a = left, *b = right;

	return (*a > *b) - (*a < *b);
}

struct frame_rule frame_rule_at(struct binary *binary, uint64_t address)
{
	struct known_rule **found = tfind(&address, &binary->rules, compare_addresses), *known;

	if (found)
		return (*found)->rule;
	known = must_zalloc(1, sizeof(*known));
	*known = (struct known_rule){ address, read_rule(binary, address) };
	must(tsearch(known, &binary->rules, compare_addresses));
	return known->rule;
}
