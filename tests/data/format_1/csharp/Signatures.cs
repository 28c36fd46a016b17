// Lists the runtime's public members. A delegate binds only to a signature that is exactly the same.
using System;
using System.Linq;
using System.Reflection;
using Mindbench;

static class Signatures
{
    static void Main()
    {
        var flags = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;
        foreach (Type type in typeof(Runtime).Assembly.GetExportedTypes().Where(each => each.Namespace == typeof(Runtime).Namespace))
        {
            foreach (MemberInfo member in type.GetMembers(flags)) Console.WriteLine($"{type}: {member}");
        }
    }
}
