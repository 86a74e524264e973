/**
 * The Actuator endpoint {@code retryconsole}, which serves the console's page. An application only
 * adds the module and exposes the endpoint, so nothing here is meant to be called.
 */
@NullMarked
package dev.retry.console;

import org.jspecify.annotations.NullMarked;
