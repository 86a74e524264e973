/** What an operator sees and can change: the log, meters, traces and the endpoint. */
@NullMarked
package dev.retry.spring.observe;

import org.jspecify.annotations.NullMarked;
