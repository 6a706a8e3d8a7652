// Its row in the table of systems.
#include "mind/btcpp/btcpp.h"

const system_t wits_btcpp_system = {0};
