package example.shop;

import example.clients.Remote;
import java.io.IOException;
import org.springframework.stereotype.Service;

@Service
public class RemoteStock implements Stock {

  @Override
  public String count(Remote remote) throws Exception {
    return remote.call();
  }

  @Override
  public String unknown(IOException failure, Remote remote) {
    return "unknown";
  }
}
