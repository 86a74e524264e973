package dev.retry.migrate.source;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;

/**
 * A YAML file. New keys are merged into the mappings that it has, as a repeated key is an error.
 */
final class YamlFile extends SettingsFile {

  private final List<MappingNode> roots = new ArrayList<>();
  private final List<Document> documents = new ArrayList<>();
  private boolean isReadable = true;

  YamlFile(String path, String text) {
    super(path, text);
    try {
      // Maven replaces @name@ before Spring reads the file, and YAML allows no value to start so.
      for (Node root : new Yaml().composeAll(new StringReader(text.replace('@', '_')))) {
        if (root instanceof MappingNode mapping) {
          Map<String, String> values = new LinkedHashMap<>();
          flatten("", mapping, values, Collections.newSetFromMap(new IdentityHashMap<>()));
          roots.add(mapping);
          documents.add(new Document(values));
        }
      }
    } catch (YAMLException unreadable) {
      isReadable = false;
    }
  }

  private static void flatten(String key, Node node, Map<String, String> values, Set<Node> open) {
    if (!(node instanceof MappingNode mapping)) {
      values.put(key, node instanceof ScalarNode scalar ? scalar.getValue().strip() : "[]");
    } else if (open.add(mapping)) {
      for (NodeTuple entry : mapping.getValue()) {
        String name = keyOf(entry);
        String fullName = name.equals("<<") ? key : key.isEmpty() ? name : key + "." + name;
        flatten(fullName, entry.getValueNode(), values, open);
      }
      open.remove(mapping);
    }
  }

  private static String keyOf(NodeTuple entry) {
    return entry.getKeyNode() instanceof ScalarNode key ? key.getValue() : "";
  }

  @Override
  public List<Document> documents() {
    return documents;
  }

  @Override
  public boolean canBeExtended() {
    return isReadable && roots.stream().allMatch(YamlFile::isPlainBlock);
  }

  private static boolean isPlainBlock(Node node) {
    return node instanceof MappingNode mapping
        && mapping.getFlowStyle() == DumperOptions.FlowStyle.BLOCK
        && mapping.getAnchor() == null;
  }

  @Override
  public void add(Map<String, String> settings) {
    for (int i = 0; i < roots.size(); i++) {
      if (!documents.get(i).isConditional()) {
        merge(roots.get(i), settings, "\n");
        return;
      }
    }
    insertLines(text().length(), (roots.isEmpty() ? "" : "---\n") + block(settings, ""));
  }

  private void merge(MappingNode mapping, Map<String, String> settings, String gap) {
    String indent = " ".repeat(columnOf(mapping));
    Map<String, String> remaining = new LinkedHashMap<>(settings);
    var lines = new StringBuilder();
    for (NodeTuple entry : mapping.getValue()) {
      Map<String, String> below = takeBelow(keyOf(entry), remaining);
      if (below.isEmpty()) {
        continue;
      }
      if (isPlainBlock(entry.getValueNode())) {
        merge((MappingNode) entry.getValueNode(), below, "");
      } else {
        // The key is taken by a value that cannot be extended. Spring also reads dotted keys.
        below.forEach((key, value) -> lines.append(line(indent, keyOf(entry) + "." + key, value)));
      }
    }
    lines.append(block(remaining, indent));
    if (!lines.isEmpty()) {
      insertLines(endOf(mapping), gap + lines);
    }
  }

  private static Map<String, String> takeBelow(String parent, Map<String, String> settings) {
    Map<String, String> below = new LinkedHashMap<>();
    String prefix = parent + ".";
    settings.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            below.put(key.substring(prefix.length()), value);
          }
        });
    settings.keySet().removeIf(key -> key.startsWith(prefix));
    return below;
  }

  private String block(Map<String, String> settings, String indent) {
    Map<String, String> remaining = new LinkedHashMap<>(settings);
    var lines = new StringBuilder();
    while (!remaining.isEmpty()) {
      String key = remaining.keySet().iterator().next();
      int dot = key.indexOf('.');
      if (dot < 0) {
        lines.append(line(indent, key, Objects.requireNonNull(remaining.remove(key))));
      } else {
        String parent = key.substring(0, dot);
        lines.append(indent).append(parent).append(":\n");
        lines.append(block(takeBelow(parent, remaining), indent + indentUnit()));
      }
    }
    return lines.toString();
  }

  private static String line(String indent, String key, String value) {
    boolean isPlain = !value.contains(": ") && !value.contains(" #");
    return indent + key + ": " + (isPlain ? value : "'" + value.replace("'", "''") + "'") + "\n";
  }

  private String indentUnit() {
    return " "
        .repeat(
            roots.stream()
                .flatMap(
                    root ->
                        root.getValue().stream()
                            .map(NodeTuple::getValueNode)
                            .filter(YamlFile::isPlainBlock)
                            .map(child -> columnOf((MappingNode) child) - columnOf(root)))
                .findFirst()
                .orElse(2));
  }

  private static int columnOf(MappingNode mapping) {
    return mapping.getValue().get(0).getKeyNode().getStartMark().getColumn();
  }

  /** Returns the end of the mapping's last value, before the comments of whatever follows. */
  private int endOf(MappingNode mapping) {
    int next = text().offsetByCodePoints(0, mapping.getEndMark().getIndex());
    int end = next == text().length() ? next : lineStart(next);
    while (end > 0) {
      int start = lineStart(end - 1);
      String line = text().substring(start, end);
      int comment = line.strip().startsWith("#") ? line.indexOf('#') : Integer.MAX_VALUE;
      if (!line.isBlank() && comment > columnOf(mapping)) {
        break;
      }
      end = start;
    }
    return end;
  }
}
