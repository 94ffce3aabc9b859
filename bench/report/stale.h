/* Removing the pictures of an earlier report in the same folder, which would pass for this one's.
 * A file that a report did not write is left alone. */
#ifndef REPORT_STALE_H
#define REPORT_STALE_H

void stale_remove_plots(const char *folder);
void stale_remove_error_pictures(const char *folder);

#endif
