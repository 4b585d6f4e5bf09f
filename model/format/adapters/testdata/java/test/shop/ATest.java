package shop;

import java.nio.file.*;
import org.junit.jupiter.api.*;

class ATest {
    @Test
    void works() throws Exception {
        Files.writeString(Path.of("ran.txt"), "shop.ATest\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        Assertions.assertEquals(1, Calc.sign(1));
    }
}
