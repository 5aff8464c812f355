# SPDX-License-Identifier: GPL-2.0
# The shim alone, which tells the linter its flags

include shim.mk

all: $(call objects,asan,)
