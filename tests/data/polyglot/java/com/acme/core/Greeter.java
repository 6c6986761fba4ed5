package com.acme.core;

import com.acme.proto.User;
import com.acme.util.Text;

public class Greeter {
  public static String greet(String name) {
    return "Hello, " + User.newBuilder().setName(Text.tidy(name)).build().getName();
  }
}
