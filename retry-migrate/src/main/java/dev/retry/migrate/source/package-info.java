/** Reads single files of the user's project, and collects the edits to their text. */
@NullMarked
package dev.retry.migrate.source;

import org.jspecify.annotations.NullMarked;
