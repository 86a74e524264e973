/** Lets code and people find, count and change stored calls. */
@NullMarked
package dev.retry.durable.internal.admin;

import org.jspecify.annotations.NullMarked;
