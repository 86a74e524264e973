package dev.retry.spring.config;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** The starter logs under the same name as the core. */
public final class Logs {

  public static final Log RETRY = LogFactory.getLog("dev.retry");

  private Logs() {}
}
