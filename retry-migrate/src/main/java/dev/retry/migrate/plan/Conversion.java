package dev.retry.migrate.plan;

import dev.retry.migrate.source.DeclaredMethod;
import java.util.List;
import java.util.Map;

/**
 * The plan for one family of classes.
 *
 * @param unreachable the methods whose annotation never worked, each with the modifier that is why
 */
public record Conversion(
    Family family, List<RetrySite> sites, Map<DeclaredMethod, String> unreachable) {}
