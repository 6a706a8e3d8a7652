// Where a recording sees mail.
#include "world/mail/post_office.h"

void wits_witness_mail(const wits_world *world, const mail_event_t *event) {
    (void)world;
    (void)event;
}
