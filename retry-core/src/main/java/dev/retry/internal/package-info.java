/**
 * <b>Not API.</b> What the Spring Boot starters need of the core. Anything here can change in any
 * release.
 */
@NullMarked
package dev.retry.internal;

import org.jspecify.annotations.NullMarked;
