package dev.warpjar.spark;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Spark's own account of an application. */
record EventLog(List<JsonNode> events) {
  record Task(String executor, boolean isSearch, int attempt, String outcome) {}

  static EventLog read(Path folder) throws IOException {
    try (DirectoryStream<Path> logs = Files.newDirectoryStream(folder, "[!.]*")) {
      return new EventLog(
          new ObjectMapper()
              .readerFor(JsonNode.class)
              .<JsonNode>readValues(Files.readString(logs.iterator().next()))
              .readAll());
    }
  }

  List<Task> tasks() {
    return named("SparkListenerTaskEnd")
        .map(
            end ->
                new Task(
                    end.at("/Task Info/Executor ID").asText(),
                    end.get("Task Type").asText().equals("ShuffleMapTask"),
                    end.at("/Task Info/Attempt").asInt(),
                    end.at("/Task End Reason/Reason").asText()))
        .toList();
  }

  Map<String, String> gpuByExecutor() {
    return byExecutor("SparkListenerExecutorAdded", "/Executor Info/Resources/gpu/addresses/0");
  }

  Map<String, String> lossByExecutor() {
    return byExecutor("SparkListenerExecutorRemoved", "/Removed Reason");
  }

  private Map<String, String> byExecutor(String name, String pointer) {
    return named(name)
        .collect(
            toMap(event -> event.get("Executor ID").asText(), event -> event.at(pointer).asText()));
  }

  private Stream<JsonNode> named(String name) {
    return events.stream().filter(event -> event.get("Event").asText().equals(name));
  }
}
