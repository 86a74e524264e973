package dev.retry.spring.client;

import static dev.retry.Outcome.ATTEMPTS_EXHAUSTED;
import static dev.retry.Outcome.HARD_STOP;
import static dev.retry.Outcome.TIME_EXHAUSTED;
import static dev.retry.spring.client.Calls.ended;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.spring.config.Statuses;
import io.grpc.CallOptions;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.Status.Code;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs gRPC against a server that fails with the code and the pushback that the request names. */
class GrpcTest {

  private static final MethodDescriptor<String, String> FAIL =
      MethodDescriptor.newBuilder(new Text(), new Text())
          .setType(MethodDescriptor.MethodType.UNARY)
          .setFullMethodName("Remote/Fail")
          .build();

  private static Server server;
  private static ManagedChannel channel;

  private static final class Text implements MethodDescriptor.Marshaller<String> {
    @Override
    public InputStream stream(String text) {
      return new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public String parse(InputStream bytes) {
      try {
        return new String(bytes.readAllBytes(), StandardCharsets.UTF_8);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @BeforeAll
  static void start() throws IOException {
    ServerCalls.UnaryMethod<String, String> fail =
        (request, response) -> {
          String[] words = request.split(" ", -1);
          var trailers = new Metadata();
          if (words.length > 1) {
            trailers.put(
                Metadata.Key.of("grpc-retry-pushback-ms", Metadata.ASCII_STRING_MARSHALLER),
                words[1]);
          }
          response.onError(Status.fromCode(Code.valueOf(words[0])).asException(trailers));
        };
    server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .addService(
                ServerServiceDefinition.builder("Remote")
                    .addMethod(FAIL, ServerCalls.asyncUnaryCall(fail))
                    .build())
            .build()
            .start();
    channel =
        Grpc.newChannelBuilderForAddress(
                "localhost", server.getPort(), InsecureChannelCredentials.create())
            .build();
  }

  @AfterAll
  static void stop() {
    channel.shutdownNow();
    server.shutdownNow();
  }

  private static Calls.Ended fail(Calls calls, String request) {
    return calls.of(
        () -> ClientCalls.blockingUnaryCall(channel, FAIL, CallOptions.DEFAULT, request));
  }

  @Test
  void sixCodesAreRetriedAndTheRestAreHardStops() {
    Calls.with(
        "{}",
        calls ->
            assertThat(EnumSet.complementOf(EnumSet.of(Code.OK)))
                .filteredOn(code -> fail(calls, code.name()).attempts() > 1)
                .containsExactlyInAnyOrder(
                    Code.UNAVAILABLE,
                    Code.DEADLINE_EXCEEDED,
                    Code.RESOURCE_EXHAUSTED,
                    Code.ABORTED,
                    Code.INTERNAL,
                    Code.UNKNOWN));
  }

  @Test
  void theCheckedExceptionAndThatOfAFutureAreReadToo() {
    Calls.with(
        "{}",
        calls -> {
          assertThat(
                  calls.of(
                      () ->
                          ClientCalls.blockingV2UnaryCall(
                              channel, FAIL, CallOptions.DEFAULT, "INVALID_ARGUMENT")))
              .isEqualTo(ended(HARD_STOP));
          assertThat(
                  calls.of(
                      () ->
                          ClientCalls.futureUnaryCall(
                                  channel.newCall(FAIL, CallOptions.DEFAULT), "ABORTED 250")
                              .get()))
              .isEqualTo(ended(ATTEMPTS_EXHAUSTED, 250, 250));
        });
  }

  @Test
  void aPushbackIsARequestedWait() {
    Calls.with(
        "{}",
        calls -> {
          assertThat(fail(calls, "UNAVAILABLE 1500"))
              .isEqualTo(ended(ATTEMPTS_EXHAUSTED, 1500, 1500));
          assertThat(fail(calls, "UNAVAILABLE 0")).isEqualTo(ended(ATTEMPTS_EXHAUSTED, 100, 100));
          assertThat(fail(calls, "UNAVAILABLE 31000")).isEqualTo(ended(TIME_EXHAUSTED));
        });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "{retry-on-status: UNAVAILABLE}",
        "{retry-on: io.grpc.StatusRuntimeException}",
        "{cases: down}\nretry.strategies.down.retry-on-status: UNAVAILABLE"
      })
  void nothingLiftsANegativeOrUnreadablePushback(String entry) {
    Calls.with(
        entry,
        calls -> {
          assertThat(fail(calls, "UNAVAILABLE").attempts()).isEqualTo(3);
          assertThat(fail(calls, "UNAVAILABLE -1")).isEqualTo(ended(HARD_STOP));
          assertThat(fail(calls, "UNAVAILABLE never")).isEqualTo(ended(HARD_STOP));
        });
  }

  @Test
  void aListOrNamingGrpcsOwnTypeLiftsTheDefault() {
    Calls.with(
        "{retry-on-status: 'NOT_FOUND, 5xx'}",
        calls -> {
          assertThat(fail(calls, "NOT_FOUND").attempts()).isEqualTo(3);
          assertThat(fail(calls, "UNAVAILABLE")).isEqualTo(ended(HARD_STOP));
        });
    Calls.with(
        "{retry-on: io.grpc.StatusRuntimeException}",
        calls -> assertThat(fail(calls, "NOT_FOUND").attempts()).isEqualTo(3));
    Calls.with(
        "{retry-on: java.lang.RuntimeException}",
        calls -> assertThat(fail(calls, "NOT_FOUND").attempts()).isOne());
  }

  @Test
  void everyCodeOfAFailureCanBeListed() {
    List<String> names =
        EnumSet.complementOf(EnumSet.of(Code.OK)).stream().map(Code::name).toList();
    assertThat(Statuses.parse(names).texts()).isEqualTo(names);
  }
}
