/** Knows the modules of the user's project, and what each of them has on its class path. */
@NullMarked
package dev.retry.migrate.project;

import org.jspecify.annotations.NullMarked;
