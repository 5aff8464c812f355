/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TWIN_H
#define TWIN_H

void call_other_twin(long count);

#endif /* TWIN_H */
