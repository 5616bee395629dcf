/* Sorting the messages that come in. */
#ifndef SH_NETPLAY_RECEIVE_H
#define SH_NETPLAY_RECEIVE_H

#include "netplay/session.h"

shoal_status sh_receive(shoal_netplay *net, uint64_t from, const uint8_t *bytes, size_t size);

#endif
