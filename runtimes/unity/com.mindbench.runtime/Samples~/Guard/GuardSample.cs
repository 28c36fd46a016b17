// Export the guard, put this component on an empty object of a new scene, give it the config, and press Play.
//     mindbench export example:heist --archetype guard -o Assets/heist.json
using Mindbench;
using UnityEngine;

/// <summary>Builds in code what you would set up in the Inspector: a runtime, a route, a guard and a thief.</summary>
public class GuardSample : MonoBehaviour
{
    public TextAsset config;
    public bool connect;
    Transform thief;

    void Start()
    {
        Transform route = new GameObject("round").transform;
        foreach (Vector3 corner in new[] { new Vector3(3, 0, 0), new Vector3(3, 0, 4), new Vector3(-3, 0, 4), new Vector3(-3, 0, 0) })
        {
            Transform point = new GameObject("point").transform;
            point.SetParent(route);
            point.position = corner;
        }

        MindRuntime minds = gameObject.AddComponent<MindRuntime>();
        minds.config = config;
        minds.connect = connect;
        minds.routes = new[] { route };
        minds.Said += line => Debug.Log($"{line.Speaker.Name}: {line.Text}");
        minds.Happened += news =>
        {
            if (news.Kind == EventKind.Started) Debug.Log($"{news.Agent.Name} starts {news.Name}");
        };

        MindAgent guard = Body("guard", "guards", new Vector3(-3, 0, 0));
        guard.archetype = "guard";
        guard.properties = new[] { new MindProperty { id = "patrol_route", value = "round" } };
        thief = Body("thief", "thieves", new Vector3(-18, 0, 4)).transform;
    }

    void Update()
    {
        if (thief.position.x < 0) thief.position += new Vector3(1, 0, 0) * Time.deltaTime;
    }

    static MindAgent Body(string type, string faction, Vector3 position)
    {
        GameObject body = GameObject.CreatePrimitive(PrimitiveType.Capsule);
        body.name = type;
        body.transform.position = position;
        MindAgent agent = body.AddComponent<MindAgent>();
        agent.type = type;
        agent.faction = faction;
        return agent;
    }
}
