// SPDX-License-Identifier: GPL-2.0
/*
 * Reads the x86-64 code of a function, and of those that it jumps to. A jump whose target is not
 * known, or may throw in another file, gets no probe. A call that ends there counts as missed.
 */
#include <Zydis/Zydis.h>
#include <inttypes.h>

#include "system/binary.h"
#include "system/exits.h"

/* So many functions and cold parts are followed from one function. */
#define MAX_PARTS 32

/**
 * struct sweep - the search for the exits of one function
 * @file: that has it
 * @entry: its address
 * @parts: the addresses of it, and of the functions that it can jump to
 * @nr_parts: how many
 * @visit: gets the exits
 * @data: for @visit
 */
struct sweep {
	const struct elf_file *file;
	uint64_t entry;
	uint64_t parts[MAX_PARTS];
	size_t nr_parts;
	exit_visitor visit;
	void *data;
};

/* @target is where a jump goes, or with @is_indirect where it reads that; 0 if it is not known. */
struct instruction {
	ZydisDecodedInstruction is;
	uint64_t target;
	bool is_indirect;
};

bool exits_are_needed(const struct elf_file *file)
{
	GElf_Ehdr header;

	return gelf_getehdr(file->elf, &header) && header.e_machine == EM_X86_64 && !file->is_go &&
	       elf_may_throw(file);
}

static bool decode(const struct elf_file *file, uint64_t address, struct instruction *instruction)
{
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
	uint8_t bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
	ssize_t size = elf_read(file, address, bytes, sizeof(bytes));
	ZydisDecoder decoder;

	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	if (size <= 0 ||
	    ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, bytes, size, &instruction->is, operands)))
		return false;
	instruction->is_indirect = operands->type != ZYDIS_OPERAND_TYPE_IMMEDIATE;
	if (ZYAN_FAILED(ZydisCalcAbsoluteAddress(&instruction->is, operands, address,
						 &instruction->target)))
		instruction->target = 0;
	return true;
}

/* A call to another file goes through a slot of the GOT, at once or by way of a stub in the PLT. */
static const char *imported_target(const struct elf_file *file, struct instruction jump)
{
	uint64_t stub = jump.target;

	if (!jump.is_indirect && (!decode(file, stub, &jump) ||
				  (jump.is.mnemonic == ZYDIS_MNEMONIC_ENDBR64 &&
				   !decode(file, stub + jump.is.length, &jump))))
		return NULL;
	return jump.is.mnemonic == ZYDIS_MNEMONIC_JMP && jump.is_indirect ?
		elf_import_at(file, jump.target) : NULL;
}

/* That is so for the functions of C, and for operator delete. */
static bool throws_nothing(const char *symbol)
{
	return (!skip_prefix(symbol, "_Z") || skip_prefix(symbol, "_Zd")) &&
	       !skip_prefix(symbol, "__cxa_") && !skip_prefix(symbol, "_Unwind_");
}

/* Returns false if no function is known to be at @address. */
static bool add_part(struct sweep *sweep, uint64_t address)
{
	uint64_t start, size;

	if (!binary_function_range(sweep->file->binary, address, &start, &size))
		return false;
	for (size_t i = 0; i < sweep->nr_parts; i++)
		if (sweep->parts[i] == start)
			return true;
	if (sweep->nr_parts < MAX_PARTS)
		sweep->parts[sweep->nr_parts++] = start;
	return true;
}

static void follow_jump(struct sweep *sweep, uint64_t address, const struct instruction *jump)
{
	const char *symbol;
	uint64_t own;

	if (!jump->target || (!jump->is_indirect && add_part(sweep, jump->target)))
		return;
	symbol = imported_target(sweep->file, *jump);
	if (!symbol || (elf_symbol(sweep->file, symbol, &own) && add_part(sweep, own)))
		return;
	if (jump->is.mnemonic == ZYDIS_MNEMONIC_JMP && throws_nothing(symbol))
		sweep->visit(elf_offset(sweep->file, address), true, sweep->data);
}

static void read_part(struct sweep *sweep, uint64_t address)
{
	const struct elf_file *file = sweep->file;
	struct instruction now;
	uint64_t start, size;

	binary_function_range(file->binary, address, &start, &size);
	for (; address < start + size; address += now.is.length) {
		if (!decode(file, address, &now))
			die("cannot probe %s: %s has an unknown instruction at 0x%" PRIx64,
			    binary_function(file->binary, sweep->entry), file->path, address);
		/* Two probes on one instruction fire in an unknown order. */
		if (now.is.mnemonic == ZYDIS_MNEMONIC_RET)
			sweep->visit(elf_offset(file, address), address == sweep->entry,
				     sweep->data);
		else if (now.is.meta.category == ZYDIS_CATEGORY_UNCOND_BR ||
			 now.is.meta.category == ZYDIS_CATEGORY_COND_BR)
			follow_jump(sweep, address, &now);
	}
}

/* Finds the exits of the function at @offset. Ends the program if its code cannot be read. */
void exits_visit(const struct elf_file *file, uint64_t offset, exit_visitor visit, void *data)
{
	struct sweep sweep = { file, elf_address(file, offset), .visit = visit, .data = data };

	if (!add_part(&sweep, sweep.entry))
		die("%s does not say where the function at 0x%" PRIx64 " ends", file->path, offset);
	for (size_t i = 0; i < sweep.nr_parts; i++)
		read_part(&sweep, sweep.parts[i]);
}
