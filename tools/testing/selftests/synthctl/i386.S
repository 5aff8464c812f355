/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A 32-bit program that needs no C library. It calls descend() five deep, and each level
 * makes the calls getpid, umask, read and cachestat. For 64 bits, the first three numbers
 * are those of writev, exit and close.
 */
	.text
	.type	descend, @function
descend:
	.irp	number, 20, 60, 3, 451
	mov	$\number, %eax
	int	$0x80
	.endr
	dec	%esi
	jz	1f
	call	descend
1:	ret

	.globl	_start
_start:
	mov	$5, %esi
	mov	$-1, %ebx
	call	descend
	mov	$1, %eax
	xor	%ebx, %ebx
	int	$0x80
