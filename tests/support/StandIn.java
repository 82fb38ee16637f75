import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.time.LocalTime;
import java.util.*;

/**
 * Starts, talks and fails as Paper does, with no game in it. The folder named by STAND_IN holds its
 * journal and the faults planted for it. If a file there gives the port of a game, players and
 * commands are passed on to that.
 */
public class StandIn {
    static final Path CONTROL = Path.of(System.getenv("STAND_IN"));

    public static void main(String[] args) throws Exception {
        patch();
        if (Boolean.getBoolean("paperclip.patchonly")) return;
        if (System.getProperty("java.version").contains("-") && !Boolean.getBoolean("Paper.IgnoreJavaVersion")) {
            System.err.println("Unsupported Java detected (" + System.getProperty("java.version") + ").");
            return;
        }
        if (planted("eula") || !load("eula.txt").getProperty("eula", "").equals("true")) {
            log("INFO", "You need to agree to the EULA in order to run the server. Go to eula.txt for more info.");
            return;
        }
        Properties properties = load("server.properties");
        String host = properties.getProperty("server-ip");
        int port = Integer.parseInt(properties.getProperty("server-port"));
        note("start " + properties.getProperty("level-seed") + (Files.exists(Path.of("world")) ? " used" : " new"));
        Files.createDirectories(Path.of("world"));
        log("INFO", "Starting minecraft server version " + (planted("newest") ? "1.21.11" : "1.20.1"));
        log("INFO", "Starting Minecraft server on " + host + ":" + port);
        ServerSocket door;
        try {
            door = new ServerSocket(port, 50, InetAddress.getByName(host));
        } catch (BindException error) {
            log("WARN", "**** FAILED TO BIND TO PORT!");
            return;
        }
        if (planted("memory")) exhaustHeap();
        if (planted("crash")) {
            log("ERROR", "Encountered an unexpected exception");
            System.out.println("java.lang.IllegalStateException: planted");
            return;
        }
        serve(door, properties.getProperty("level-seed"));
    }

    static void patch() throws IOException {
        Path patched = Path.of(System.getProperty("bundlerRepoDir", ""), "versions");
        if (Files.exists(patched)) return;
        if (planted("offline")) {
            System.err.println("Failed to download mojang_1.20.1.jar");
            System.exit(1);
        }
        note("patch");
        Files.createDirectories(patched);
    }

    static void serve(ServerSocket door, String seed) throws Exception {
        PrintStream toGame = null;
        BufferedReader fromGame = null;
        if (Files.exists(CONTROL.resolve("game"))) {
            Socket game = new Socket("127.0.0.1", Integer.parseInt(Files.readString(CONTROL.resolve("game"))));
            toGame = new PrintStream(game.getOutputStream(), true);
            fromGame = new BufferedReader(new InputStreamReader(game.getInputStream()));
            toGame.println(seed + " " + Files.readString(Path.of("whitelist.json")));
            int gamePort = Integer.parseInt(fromGame.readLine());
            inBackground(() -> {
                while (true) {
                    Socket player = door.accept(), onward = new Socket("127.0.0.1", gamePort);
                    note("login " + System.currentTimeMillis());
                    inBackground(() -> relay(player, onward));
                    inBackground(() -> relay(onward, player));
                }
            });
        }
        inBackground(StandIn::strikeWhenTold);
        log("INFO", "Done preparing level \"world\" (0.100s)");
        log("INFO", "Done (0.231s)! For help, type \"help\"");
        BufferedReader console = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = console.readLine()) != null; ) {
            note("> " + line);
            if (line.equals("stop")) {
                log("INFO", "Stopping server");
                System.exit(0);
            } else if (line.equals("list")) {
                log("INFO", "There are 0 of a max of 20 players online: ");
            } else if (toGame != null) {
                toGame.println(line);
                for (String said; !(said = fromGame.readLine()).isEmpty(); ) log("INFO", said);
            }
        }
        Thread.sleep(Long.MAX_VALUE); // The end of its input does not stop a server.
    }

    static void strikeWhenTold() throws Exception {
        for (; ; Thread.sleep(20)) {
            if (planted("lag")) log("WARN", "Can't keep up! Is the server overloaded? Running 6150ms or 123 ticks behind");
            if (planted("leak")) exhaustHeap();
            if (planted("watchdog")) {
                log("ERROR", "The server has not responded for 10 seconds! Creating thread dump");
                log("ERROR", "The server has stopped responding! This is (probably) not a Paper bug.");
                Runtime.getRuntime().halt(70);
            }
        }
    }

    static void exhaustHeap() {
        List<byte[]> held = new ArrayList<>();
        while (true) held.add(new byte[1 << 28]);
    }

    static void relay(Socket from, Socket to) throws IOException {
        try (to) {
            to.setTcpNoDelay(true);
            from.getInputStream().transferTo(to.getOutputStream());
        }
    }

    interface Work {
        void run() throws Exception;
    }

    static void inBackground(Work work) {
        new Thread(() -> {
            try {
                work.run();
            } catch (Exception hungUp) {
                // A relay ends this way.
            }
        }).start();
    }

    static boolean planted(String fault) throws IOException {
        return Files.exists(CONTROL.resolve(fault + ".always")) || Files.deleteIfExists(CONTROL.resolve(fault));
    }

    static Properties load(String file) throws IOException {
        Properties properties = new Properties();
        if (Files.exists(Path.of(file))) properties.load(new StringReader(Files.readString(Path.of(file))));
        return properties;
    }

    static void note(String line) throws IOException {
        Files.writeString(CONTROL.resolve("journal"), line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    static void log(String level, String line) {
        System.out.printf("[%tT %s]: %s%n", LocalTime.now(), level, line);
    }
}
