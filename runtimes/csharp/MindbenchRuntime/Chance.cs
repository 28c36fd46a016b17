namespace Mindbench.Internal
{
    using System;
    using System.Globalization;
    using System.Text;

    /// <summary>Random numbers as a pure function of seed, tick, purpose and entities.</summary>
    sealed class Chance
    {
        static readonly ulong[] Start =
        {
            0x6A09E667F3BCC908, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1,
            0x510E527FADE682D1, 0x9B05688C2B3E6C1F, 0x1F83D9ABFB41BD6B, 0x5BE0CD19137E2179,
        };

        // BLAKE2b's message schedule, a hexadecimal digit for each word.
        static readonly string[] Schedule =
        {
            "0123456789abcdef", "ea489fd61c02b753", "b8c052fdae367194", "7931dcbe265a40f8", "905724afe1bc683d",
            "2c6a0b834d75fe19", "c51fed4a0763928b", "db7ec13950f4862a", "6fe9b308c2d714a5", "a2847615fb9e3cd0",
        };

        readonly ulong[] hash = new ulong[8], work = new ulong[16], words = new ulong[16];
        readonly byte[] seed;
        int length;

        public Chance(ulong seed) { this.seed = Bytes(seed.ToString(CultureInfo.InvariantCulture) + ":"); }

        public static byte[] Bytes(string text) => Encoding.UTF8.GetBytes(text);

        public ulong SaltOf(string id)
        {
            Begin();
            Feed(Bytes(id));
            return Finish();
        }

        /// <summary>The salt of "SEED:PURPOSE@TICK".</summary>
        public ulong Bits(byte[] purpose, int tick)
        {
            Begin();
            Feed(seed);
            Feed(purpose);
            Feed((byte)'@');
            long place = 1;
            while (place * 10 <= tick) place *= 10;
            for (; place > 0; place /= 10) Feed((byte)('0' + tick / place % 10));
            return Finish();
        }

        /// <summary>SplitMix64.</summary>
        public static ulong Mix(ulong bits, ulong salt)
        {
            unchecked
            {
                bits += 0x9E3779B97F4A7C15 + salt;
                bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
                bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
                return bits ^ (bits >> 31);
            }
        }

        public static double Share(ulong bits) => (long)(bits >> 11) / 9007199254740992.0;

        void Begin()
        {
            Array.Copy(Start, hash, 8);
            hash[0] ^= 0x01010008; // No key, and a digest of eight bytes.
            Array.Clear(words, 0, 16);
            length = 0;
        }

        void Feed(byte[] bytes) { foreach (byte each in bytes) Feed(each); }

        void Feed(byte next)
        {
            if (length > 0 && length % 128 == 0) Compress(false);
            words[length % 128 / 8] |= (ulong)next << (length % 8 * 8);
            length++;
        }

        ulong Finish()
        {
            Compress(true);
            return hash[0];
        }

        void Compress(bool isLast)
        {
            for (int at = 0; at < 8; at++) { work[at] = hash[at]; work[at + 8] = Start[at]; }
            work[12] ^= (ulong)length;
            if (isLast) work[14] = ~work[14];
            for (int round = 0; round < 12; round++)
                for (int step = 0; step < 8; step++)
                {
                    int a = step % 4, slant = step / 4;
                    int b = 4 + (a + slant) % 4, c = 8 + (a + 2 * slant) % 4, d = 12 + (a + 3 * slant) % 4;
                    Stir(a, b, c, d, Schedule[round % 10][2 * step], 32, 24);
                    Stir(a, b, c, d, Schedule[round % 10][2 * step + 1], 16, 63);
                }
            for (int at = 0; at < 8; at++) hash[at] ^= work[at] ^ work[at + 8];
            Array.Clear(words, 0, 16);
        }

        void Stir(int a, int b, int c, int d, char word, int firstTurn, int secondTurn)
        {
            unchecked
            {
                work[a] += work[b] + words[word <= '9' ? word - '0' : word - 'a' + 10];
                work[d] = Turned(work[d] ^ work[a], firstTurn);
                work[c] += work[d];
                work[b] = Turned(work[b] ^ work[c], secondTurn);
            }
        }

        static ulong Turned(ulong bits, int by) => (bits >> by) | (bits << (64 - by));
    }
}
