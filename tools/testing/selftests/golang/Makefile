# SPDX-License-Identifier: GPL-2.0

export GOCACHE := $(O)/cache

all: $(O)/stack-mover $(O)/stack-mover-stripped

$(O)/stack-mover: stack_mover.go
	go build -o $@ $<

$(O)/stack-mover-stripped: $(O)/stack-mover
	strip -o $@ $<
