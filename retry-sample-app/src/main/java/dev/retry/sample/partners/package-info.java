/** Stand-ins for the hosts of warehouses and customers, and the traffic that the console shows. */
package dev.retry.sample.partners;
